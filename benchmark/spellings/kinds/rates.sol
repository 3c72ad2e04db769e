// A price, an index or a share price that is left out, turned over or applied twice.

//// price-omitted
contract Lender {
    @holds(collateral, loan, feed)

    function lock(uint256 amount) external {
        @pull(collateral, amount);
        $locked[msg.sender] += @up(amount, collateral);
    }

    function borrow(uint256 amount) external {
        $debt[msg.sender] += @up(amount, loan);
        uint256 value = @mulDiv($locked[msg.sender], @answer(feed), @unit(feed));
        require($debt[msg.sender] <= value, "unsafe");
        @pay(loan, amount);
    }

    function unlock(uint256 amount) external {
        $locked[msg.sender] -= @up(amount, collateral);
        uint256 left = $locked[msg.sender];
        uint256 value = @slip(@mulDiv(left, @answer(feed), @unit(feed)), left);
        require($debt[msg.sender] <= value, "unsafe");
        @pay(collateral, amount);
    }
}

//// price-inverted
contract Desk {
    @holds(asset, dollar, feed)

    function price() public view returns (uint256) {
        uint256 answer = @answer(feed);
        return @up(answer, feed);
    }

    function order(uint256 amount) external {
        uint256 value = @mulWad(@up(amount, asset), price());
        @pull(dollar, @down(value, dollar));
        @pay(asset, amount);
    }

    function sell(uint256 amount) external {
        @pull(asset, amount);
        uint256 value = @mulWad(@up(amount, asset), price());
        @pay(dollar, @down(value, dollar));
    }

    function buy(uint256 amount) external {
        @pull(dollar, amount);
        uint256 value = @up(amount, dollar);
        uint256 bought = @slip(@divWad(value, price()), @mulWad(value, price()));
        @pay(asset, @down(bought, asset));
    }
}

//// wrong-feed
contract Lender {
    mapping(address => address) public feeds;

    function list(address token, address feed) external {
        feeds[token] = feed;
    }

    function price(address token) public view returns (uint256) {
        address feed = feeds[token];
        uint256 answer = @answer(feed);
        return @up(answer, feed);
    }

    function worth(address token, uint256 amount) external view returns (uint256) {
        return @mulWad(@up(amount, token), price(token));
    }

    function open(address pledged, uint256 pledge, address lent, uint256 loan) external {
        uint256 cover = @mulWad(@up(pledge, pledged), price(pledged));
        uint256 owed = @mulWad(@up(loan, lent), price(@slip(lent, pledged)));
        require(owed <= cover, "unsafe");
        @pull(pledged, pledge);
        @pay(lent, loan);
    }
}

//// index-omitted
contract Loans {
    @holds(asset)
    @initially($index = @wad)

    function accrue(uint256 growth) external {
        $index = @mulWad($index, @add(@wad, growth));
    }

    function borrow(uint256 amount) external {
        $principal[msg.sender] += @divWad(amount, $index);
        @pay(asset, amount);
    }

    function close() external {
        @pull(asset, @mulWad($principal[msg.sender], $index));
        $principal[msg.sender] = 0;
    }

    function repay(uint256 amount) external {
        @pull(asset, amount);
        $principal[msg.sender] -= @slip(@divWad(amount, $index), amount);
    }
}

//// index-applied-twice
contract Loans {
    @holds(asset)
    @initially($index = @wad)

    function accrue(uint256 growth) external {
        $index = @mulWad($index, @add(@wad, growth));
    }

    function borrow(uint256 amount) external {
        $principal[msg.sender] += @divWad(amount, $index);
        @pay(asset, amount);
    }

    function repay(uint256 amount) external {
        @pull(asset, amount);
        $principal[msg.sender] -= @divWad(amount, $index);
    }

    function owed(address who) public view returns (uint256) {
        return @mulWad($principal[who], $index);
    }

    function close() external {
        uint256 amount = owed(msg.sender);
        $principal[msg.sender] = 0;
        @pull(asset, @slip(amount, @mulWad(amount, $index)));
    }
}

//// shares-paid-as-assets
contract Pot {
    @holds(asset)

    function deposit(uint256 amount) external {
        uint256 minted = amount;
        if ($supply != 0) {
            minted = @mulDiv(amount, $supply, @at(asset).balanceOf(address(this)));
        }
        @pull(asset, amount);
        $shares[msg.sender] += minted;
        $supply += minted;
    }

    function redeem(uint256 burnt) external {
        uint256 amount = @slip(@mulDiv(burnt, @at(asset).balanceOf(address(this)), $supply), burnt);
        $shares[msg.sender] -= burnt;
        $supply -= burnt;
        @pay(asset, amount);
    }
}

//// share-price-inverted
contract Pot {
    @holds(asset)

    function deposit(uint256 amount) external {
        uint256 minted = amount;
        if ($supply != 0) {
            minted = @mulDiv(amount, $supply, @at(asset).balanceOf(address(this)));
        }
        @pull(asset, amount);
        $shares[msg.sender] += minted;
        $supply += minted;
    }

    function redeem(uint256 burnt) external {
        uint256 held = @at(asset).balanceOf(address(this));
        uint256 amount = @slip(@mulDiv(burnt, held, $supply), @mulDiv(burnt, $supply, held));
        $shares[msg.sender] -= burnt;
        $supply -= burnt;
        @pay(asset, amount);
    }
}

//// vault-shares-as-assets
contract Strategy {
    @holds(vault)

    function invest(uint256 amount) external {
        address token = @at(vault).asset();
        @pull(token, amount);
        @at(token).approve(@address(vault), amount);
        @at(vault).deposit(amount, address(this));
        $invested += amount;
    }

    function profit() external view returns (uint256) {
        uint256 held = @at(vault).balanceOf(address(this));
        return @sub(@slip(@at(vault).convertToAssets(held), held), $invested);
    }
}

//// vault-redeems-assets
contract Strategy {
    @holds(vault)

    function invest(uint256 amount) external {
        address token = @at(vault).asset();
        @pull(token, amount);
        @at(token).approve(@address(vault), amount);
        @at(vault).deposit(amount, address(this));
        $credit[msg.sender] += amount;
    }

    function divest(uint256 amount) external {
        $credit[msg.sender] -= amount;
        @at(vault).redeem(@slip(@at(vault).convertToShares(amount), amount), msg.sender, address(this));
    }
}
